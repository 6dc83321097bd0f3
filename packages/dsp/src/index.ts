export {
  bitErrorRate,
  constellations,
  decide,
  type Modulation,
  modulations,
} from './radio/constellation.ts';
export { type Channel, type Link, matchedFilter, modulate } from './radio/modem.ts';
export { pulseReach } from './radio/pulse.ts';
