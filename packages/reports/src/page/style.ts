import { sharpCells } from '../figures/raster.ts';
import { Markup } from '../html.ts';

export const style = new Markup(`<style>
  body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
    max-width: 56rem; margin: 0 auto; padding: 1rem; overflow-wrap: break-word; }
  h1, h2, h3 { line-height: 1.25; }
  h2 { margin-top: 3rem; padding-bottom: 0.3rem; border-bottom: 2px solid; }
  h3 { margin: 2.2rem 0 0.4rem; }
  h4 { margin: 1.6rem 0 0.3rem; }
  p, ul { margin: 0.5rem 0; }
  a { color: #005a8d; }
  .aside, details { font-size: 0.875rem; color: #505050; }
  .caveat, .failure { padding: 0.4rem 0.7rem; border-left: 4px solid #e69f00; background: #fdf6e5; }
  .failure { border-color: #c0392b; background: #fcebe9; }
  .claim { display: grid; grid-template-columns: 8.5rem minmax(0, 1fr); gap: 0 0.6rem;
    margin: 0.7rem 0; padding-left: 0.7rem; border-left: 4px solid #999; break-inside: avoid; }
  .claim p { margin: 0 0 0.1rem; }
  .claim.supported { border-color: #0072b2; }
  .claim.not-supported { border-color: #d55e00; }
  .claim.skipped, .claim.not-run { border-left-style: dotted; }
  .scorecard h2 { margin-top: 1.5rem; }
  .scorecard h3 { margin-top: 1.4rem; font-size: 1rem; }
  code { font-size: 0.9em; overflow-wrap: anywhere; }
  code span { display: inline-block; }
  .published { font-style: italic; color: #505050; }
  /* A shadow at the right edge, until the table has been scrolled to its end. */
  .scroll { overflow-x: auto; background: linear-gradient(#fff 0 0) right / 1rem 100% no-repeat local,
    linear-gradient(to left, #0005, #fff) right / 0.7rem 100% no-repeat; }
  table { border-collapse: collapse; margin: 0.8rem 0; font-variant-numeric: tabular-nums;
    border-block: 2px solid; }
  thead { border-bottom: 1px solid; }
  th, td { padding: 0.3rem 0.8rem; text-align: right; }
  td { white-space: nowrap; }
  th.name, tbody th { text-align: left; }
  tbody th { font-weight: normal; }
  figure { margin: 1.5rem 0; break-inside: avoid; }
  figcaption { font-weight: 600; margin-bottom: 0.5rem; }
  svg { display: block; max-width: 100%; height: auto; }
  figure > div { display: flex; flex-wrap: wrap; gap: 0.5rem 1rem; align-items: flex-end; }
  summary h4 { display: inline; font-size: 1rem; color: #1c1c1c; }
  ${sharpCells}
  summary { cursor: pointer; padding: 0.3rem 0; }
  details details { margin-left: 1rem; font-size: inherit; }
  dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 0.1rem 0.8rem; }
  dd, pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
  @media (max-width: 32rem) {
    table { font-size: 0.78rem; }
    th, td { padding-inline: 0.35rem; white-space: normal; }
    .claim { display: block; }
  }
  @media print {
    html { font-size: 10pt; }
    body { max-width: none; padding: 0; font-size: 1rem; print-color-adjust: exact; }
    h2, h3, h3 + p, h4, figcaption { break-after: avoid; }
    table, tr, svg { break-inside: avoid; }
    .scroll { overflow: visible; background: none; }
    table { font-size: 8pt; }
    th, td { padding-inline: 0.3rem; white-space: normal; }
    svg { zoom: 0.75; }
    nav, .runs { display: none; }
    details::details-content { content-visibility: visible; }
  }
</style>`);
