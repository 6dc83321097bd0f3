import { Markup } from './html.ts';

export const style = new Markup(`<style>
  body { font: 16px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
    max-width: 54rem; margin: 0 auto; padding: 1rem; overflow-wrap: break-word; }
  h1, h2, h3 { line-height: 1.25; }
  h2 { margin-top: 3rem; padding-bottom: 0.3rem; border-bottom: 2px solid; }
  h3 { margin: 2.2rem 0 0.4rem; }
  h4 { margin: 1.6rem 0 0.3rem; }
  p, ul { margin: 0.5rem 0; }
  a { color: #005a8d; }
  .aside, details { font-size: 0.875rem; color: #505050; }
  .caveat, .failure { padding: 0.4rem 0.7rem; border-left: 4px solid #e69f00; background: #fdf6e5; }
  .failure { border-color: #c0392b; background: #fcebe9; }
  .claim { margin: 0.6rem 0; padding-left: 0.7rem; border-left: 4px solid #999; }
  .claim p { margin: 0.1rem 0; }
  .claim.supported { border-color: #0072b2; }
  .claim.not-supported { border-color: #d55e00; }
  .charts > div { display: flex; flex-wrap: wrap; gap: 1rem; }
  .scroll { overflow-x: auto; }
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
  .curves svg { width: 34rem; }
  .scatter > div { display: grid; gap: 0.8rem 0.3rem;
    grid-template-columns: repeat(auto-fit, minmax(clamp(9rem, 23%, 12rem), 1fr)); }
  .panel { max-width: 17rem; font-size: 0.875rem; text-align: center; text-indent: 18%; }
  .panel svg { width: 100%; }
  .strip { display: grid; grid-template-columns: minmax(5rem, 1fr) 4fr; gap: 0.5rem;
    align-items: center; max-width: 42rem; margin-bottom: 2px; font-size: 0.875rem;
    line-height: 1.1; }
  .strip img { width: 100%; image-rendering: pixelated; }
  summary { cursor: pointer; padding: 0.3rem 0; }
  details details { margin-left: 1rem; font-size: inherit; }
  dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 0.1rem 0.8rem; }
  dd, pre { margin: 0; white-space: pre-wrap; overflow-wrap: anywhere; }
  @media (max-width: 32rem) {
    table, .strip { font-size: 0.78rem; }
    th, td { padding-inline: 0.35rem; }
  }
</style>`);
