import { aligned, toDocument, toText } from '@siglab/reports';
import { CampaignStore } from '@siglab/tracking';
import { report } from '../report.ts';
import { type OutputFlags, print } from './output.ts';

export async function redraw(
  flags: OutputFlags & { id?: string[]; list?: boolean },
): Promise<void> {
  if (flags.list) return listCampaigns(flags);
  const { report: page, ...results } = await report(flags.id);
  print(flags, { report: page, ...toDocument(results) }, `${toText(results)}\n\nReport: ${page}`);
}

function listCampaigns(flags: OutputFlags): void {
  const campaigns = new CampaignStore()
    .campaigns()
    .map(({ id, studies, profile, status, startedAt }) => ({
      id,
      studies,
      profile,
      status,
      startedAt,
    }));
  const lines = [
    ['campaign', 'studies', 'profile', 'status', 'started'],
    ...campaigns.map((campaign) => Object.values(campaign).map(String)),
  ];
  const text =
    campaigns.length > 0 ? aligned({ names: 5, lines }).join('\n') : 'No campaign is stored.';
  print(flags, { campaigns }, text);
}
