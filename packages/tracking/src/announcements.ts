import { EventEmitter } from 'node:events';

/** Tells of each run that this process starts, and each campaign that it saves. */
export const announcements = new EventEmitter<{ stored: [home: string, id: string] }>();
