// One study with every kind of table and figure, through the report, its exports and a browser.
import fs from 'node:fs';
import { delimiter, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { decodePng } from '@siglab/formats';
import { toDocument, toText } from '@siglab/reports';
import { parse } from 'csv-parse/sync';
import { chromium } from 'playwright-core';
import { exportReport, gate, readResults, reproduce, verify } from 'siglab';
import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import gallery, { hostile } from './gallery.test-support.ts';

const inHome = (...names) => join(process.env.SIGLAB_HOME, ...names);
const saved = inHome('results.json');
const results = await reproduce([gallery], { save: saved });
const document = JSON.parse(JSON.stringify(toDocument(results)));
const [exact, folded, snr] = document.tables;

describe('tables', () => {
  test('have their own rows, metrics, seeds, folds and captions', () => {
    expect(exact.rows).toMatchObject([
      { published: { scoreDb: 1.875 }, seeds: [0] },
      { name: hostile },
    ]);
    expect(exact.rows.map(({ metrics }) => Object.keys(metrics))).toEqual([
      ['scoreDb'],
      ['scoreDb', 'share'],
    ]);
    expect(folded).toMatchObject({
      repeats: '1 seed × 3 grouped folds',
      caption: 'Split by vessel: 6 vessels.',
    });
    expect(folded.rows[0].metrics['recall.tug'].mean).toBe(0.75);
    expect(toText(results)).toMatch(/plain \(published\) +1.875 +– +–/);
  });

  test('are skipped without their data, and refused if nothing else was asked for', async () => {
    expect(document.omitted).toMatchObject([
      { id: 'further', status: 'not run' },
      { id: 'real', status: 'skipped', command: 'siglab data fetch mnist' },
    ]);
    expect(toText(results)).toMatch(/real: skipped.*siglab data fetch mnist/);
    await expect(reproduce([gallery], { table: 'real' })).rejects.toThrow(
      'siglab data fetch mnist',
    );
  });

  test('compare series point by point, and judge a claim by their means', () => {
    const pairs = snr.comparisons.map(({ row, baseline }) => [row, baseline]);
    expect(pairs).toEqual([4, 10, 16, 22].map((at) => [`joint, ${at} dB`, `cancelling, ${at} dB`]));
    const mean = snr.comparisons.reduce((sum, { effect }) => sum + effect / 4, 0);
    expect(document.claims).toMatchObject([
      { id: 'exact', verdict: 'supported', effect: 6 },
      { id: 'joint', verdict: 'supported', n: 3, effect: expect.closeTo(mean, 12) },
    ]);
    expect(snr.rows[7].metrics.ber).toMatchObject({ mean: 0, low: 0, high: 3e-5 });
  });
});

describe('a results file', () => {
  test('is small, loses no trial, and takes further tables', async () => {
    const trialsOf = ({ tables }) => tables.flatMap(({ rows }) => rows.map(({ trials }) => trials));
    expect(trialsOf(readResults(saved))).toEqual(trialsOf(document));
    expect(fs.statSync(saved).size).toBeLessThan(JSON.stringify(document).length);

    await expect(reproduce([gallery], { table: 'snr', save: saved })).rejects.toThrow('--force');
    await expect(reproduce([gallery], { table: 'further', seeds: 2, save: saved })).rejects.toThrow(
      '--force',
    );
    await reproduce([gallery], { table: 'further', save: saved });
    await reproduce([gallery], { table: 'snr', save: saved, force: true });
    const { tables, omitted, claims, spec } = readResults(saved);
    expect(tables.map(({ id }) => id)).toEqual(['exact', 'folded', 'further', 'snr']);
    expect([omitted.length, claims.length, spec.also]).toEqual([1, 2, ['further', 'snr']]);
  });

  test('is verified, and gated even where a table runs once', async () => {
    expect(await verify(saved, { study: gallery })).toMatchObject({
      ok: true,
      standard: 'same bits',
    });
    expect((await gate([saved], { current: saved })).ok).toBe(true);
    const worse = readResults(saved);
    worse.tables[0].rows[0].metrics.scoreDb.mean -= 0.6;
    fs.writeFileSync(inHome('worse.json'), JSON.stringify(worse));
    const { findings } = await gate([saved], { current: inHome('worse.json') });
    expect(findings.filter(({ outcome }) => outcome !== 'passed')).toMatchObject([
      { row: 'plain', outcome: 'worse' },
    ]);
  });
});

describe('exports', () => {
  const out = inHome('for the paper');
  const read = (name) => fs.readFileSync(join(out, name), 'utf8');
  beforeAll(() => exportReport(results, { out, formats: ['md', 'tex', 'csv', 'svg'] }));

  test("keep a user's text as text", async () => {
    expect(read('gallery-exact.md')).toContain(
      String.raw`| =1+1 \<script\>alert("\&")\</script\> \| \$x\_1^2\$ \\input{a} 50% \[b\](c) | 8.000 |`,
    );
    expect(read('gallery-exact.tex')).toContain(
      String.raw`$|$ \$x\_1\textasciicircum{}2\$ \textbackslash{}input\{a\} 50\% {[}b{]}(c) & 8.000 \\`,
    );
    expect(parse(read('gallery-exact.csv'))[3].slice(0, 5)).toEqual([
      `'${hostile}`,
      '',
      '',
      'scoreDb',
      '8',
    ]);
    await expect(exportReport(results, { out, formats: ['csv'] })).rejects.toThrow('--force');
  });

  test('include PNG files', async () => {
    const only = { ...results, tables: [results.tables[2]] };
    const [path] = await exportReport(only, { out, formats: ['PNG'] });
    expect(decodePng(fs.readFileSync(path), path).width).toBeGreaterThan(800);
  });

  const executablePath = process.env.PATH.split(delimiter)
    .map((folder) => join(folder, 'chromium'))
    .find(fs.existsSync);

  describe('in a browser', () => {
    let browser, page;
    const events = [];
    beforeEach(({ skip }) => skip(!executablePath, 'chromium is not on the PATH'));
    beforeAll(async () => {
      if (!executablePath) return;
      browser = await chromium.launch({ executablePath });
      page = await browser.newPage({ viewport: { width: 360, height: 740 }, offline: true });
      page
        .on('request', (request) => events.push(request.url()))
        .on('dialog', (dialog) => events.push('dialog') && dialog.dismiss());
      await page.goto(pathToFileURL(results.report).href);
    });
    afterAll(() => browser?.close());

    test('the report asks for nothing, runs nothing, and opens with the scorecard', async () => {
      expect(events).toEqual([pathToFileURL(results.report).href]);
      expect(await page.locator('h2').allInnerTexts()).toEqual(['Scorecard', hostile]);
      const cards = await page.locator('.scorecard .claim').allInnerTexts();
      expect(cards[1]).toMatch(/^skipped.*siglab data fetch mnist/s);
      expect(cards[2]).toMatch(/^supported.*95% interval.*siglab reproduce gallery --table snr/s);
      await page.getByRole('link', { name: 'Table snr' }).click();
      expect(await page.locator(':target').innerText()).toBe('BER against SNR');
      expect(await page.locator('li').innerText()).toBe(`${hostile} It gives no sizes.`);
    });

    test('it fits a phone, and every chart has its axes labelled', async () => {
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(360);
      const titles = await page
        .locator('svg')
        .evaluateAll((charts) =>
          charts.map((chart) => chart.querySelectorAll('.role-axis-title text').length),
        );
      // The chart of differences names its rows instead.
      expect(titles).toEqual([...Array(9).fill(2), 1, 2]);
    });

    test('in print, no table is cut off', async () => {
      await page.setViewportSize({ width: 680, height: 960 });
      await page.emulateMedia({ media: 'print' });
      expect(await page.evaluate('document.documentElement.scrollWidth')).toBe(680);
      expect(
        (await page.pdf()).toString('latin1').match(/\/Type \/Page\b/g).length,
      ).toBeGreaterThan(2);
    });

    test('every exported figure is well-formed SVG', async () => {
      const files = fs.readdirSync(out).filter((name) => name.endsWith('.svg'));
      const faults = (text) =>
        new DOMParser()
          .parseFromString(text, 'image/svg+xml')
          .querySelectorAll('parsererror, script').length;
      expect(await Promise.all(files.map((name) => page.evaluate(faults, read(name))))).toEqual(
        Array(7).fill(0),
      );
    });
  });
});
