import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { BadInputError, homeFolder, writeAtomically } from '@siglab/core';
import { announcements } from './announcements.ts';
import { type Campaign, campaignSchema } from './campaign.ts';
import { namesIn } from './run-files.ts';
import { readVersioned, writeVersioned } from './versioned-json.ts';

/** What is drawn from a campaign's runs when it stops. Each can be drawn again. */
export const campaignOutputs = ['report.html', 'results.json', 'summary.txt'] as const;
export type CampaignOutput = (typeof campaignOutputs)[number];

/** A folder for each campaign. Its record is replaced whole before and after every round. */
export class CampaignStore {
  constructor(readonly home = homeFolder()) {}

  save(campaign: Campaign): void {
    writeVersioned(this.path(campaign.id, 'campaign.json'), campaign);
    announcements.emit('stored', this.home, campaign.id);
  }

  find(id: string): Campaign | undefined {
    const path = this.path(id, 'campaign.json');
    try {
      return existsSync(path) ? readVersioned(path, campaignSchema) : undefined;
    } catch (error) {
      // Running its command again writes a damaged record anew.
      if (error instanceof BadInputError) return undefined;
      throw error;
    }
  }

  /** The latest to start or resume comes first. */
  campaigns(): Campaign[] {
    const found = namesIn(this.path()).flatMap((id) => this.find(id) ?? []);
    const timeOf = ({ startedAt, resumedAt }: Campaign) => resumedAt ?? startedAt;
    return found.sort((a, b) => timeOf(b).localeCompare(timeOf(a)));
  }

  /** Gives the file's path. */
  saveOutput(id: string, name: CampaignOutput, text: string): string {
    writeAtomically(this.path(id, name), text);
    return this.path(id, name);
  }

  findOutput(id: string, name: CampaignOutput): string | undefined {
    return existsSync(this.path(id, name)) ? this.path(id, name) : undefined;
  }

  folderOf(id: string): string {
    return this.path(id);
  }

  private path(...parts: string[]): string {
    return join(this.home, 'campaigns', ...parts);
  }
}
