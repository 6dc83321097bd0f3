import { aligned, toDocument, toText } from '@siglab/reports';
import { CampaignStore } from '@siglab/tracking';
import { exportReport } from '../export-report.ts';
import { report } from '../report.ts';
import { type OutputFlags, print } from './output.ts';

interface Flags extends OutputFlags {
  id?: string[];
  list?: boolean;
  out?: string;
  format?: string;
  force?: boolean;
}

export async function redraw(flags: Flags): Promise<void> {
  if (flags.list) return listCampaigns(flags);
  const { out, format, force } = flags;
  const results = await report(flags.id);
  const formats = format?.split(',').map((name) => name.trim());
  const outputs =
    out === undefined ? undefined : await exportReport(results, { out, formats, force });
  const text = outputs?.map((path) => `Wrote ${path}`).join('\n') ?? `${toText(results)}\n`;
  print(
    flags,
    { report: results.report, outputs, ...toDocument(results) },
    `${text}\nReport: ${results.report}`,
  );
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
