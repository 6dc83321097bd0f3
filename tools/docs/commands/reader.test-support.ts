// Someone who types a page's commands in order, in a folder of their own.
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { projectRoot } from '@siglab/core';
import { parse, stringify } from 'yaml';
import { wordsOf } from './pages.ts';
import * as samples from './samples.ts';
import { shrink } from './shrink.ts';

function flacRecording(path) {
  samples.recording(`${path}.wav`);
  execFileSync('flac', ['--silent', '--output-name', path, `${path}.wav`]);
}

/** What a file of each name holds. It is made when a command or a script first names it. */
const files = [
  [/^pass\.wav$/, samples.audioCapture],
  [/^\w+\.wav$/, samples.recording],
  [/^\w+\.flac$/, flacRecording],
  [/^\w+\.sgy$/, samples.vspSegy],
  [/^\w+\.npy$/, samples.vspArray],
  [/^\w+\.(iq|cu8)$/, samples.rawCapture],
  [/^\w+\.sigmf-meta$/, samples.sigmfCapture],
  [/^\w+\.bin$/, samples.rawModel],
  [/^\w+\.csv$/, samples.manifest],
  [/^\w+\.png$/, samples.overlay],
  [/^survey\.yaml$/, samples.survey],
  [/^(harbour|labelled)$/, samples.labelledRecordings],
  [/^ShipsEar$/, samples.shipsEar],
];

/** The arguments of siglab in a line, if it runs siglab. */
export function siglabWordsOf(line) {
  const { scripts } = JSON.parse(fs.readFileSync(join(projectRoot, 'package.json'), 'utf8'));
  const typed = line.replace(/^npm start( --)?/, scripts.start.replace(/^node \S+/, 'siglab'));
  return /^siglab\b/.test(typed) ? wordsOf(typed).slice(1) : undefined;
}

export const exported = /^export (SIGLAB_HOME|MLFLOW_TRACKING_URI)=\S+$/;

export class Reader {
  cwd = fs.mkdtempSync(join(process.env.SIGLAB_HOME, 'my work '));
  env = { ...process.env, SIGLAB_HOME: join(this.cwd, 'home'), MLFLOW_TRACKING_URI: '' };
  /** The real runs that stand for the ids on the page. */
  runIds = new Map();

  /** `study` is the page's own study's file, which any `.ts` name then holds. */
  constructor({ entry, mlflowUri, study }) {
    Object.assign(this, { entry, mlflowUri, study });
    fs.cpSync(join(projectRoot, 'examples'), join(this.cwd, 'examples'), { recursive: true });
    const survey = join(this.cwd, 'examples/surveys/layers.yaml');
    const inversion = { bands: 1, iterations: 1 };
    fs.writeFileSync(survey, stringify({ ...parse(fs.readFileSync(survey, 'utf8')), inversion }));
  }

  async type(line) {
    const [, variable] = exported.exec(line) ?? [];
    // The reader's own store and server stand for the page's.
    if (variable === 'MLFLOW_TRACKING_URI') this.env[variable] = this.mlflowUri;
    if (variable) return;

    const typed = siglabWordsOf(line);
    if (['report', 'sync'].includes(typed[0])) await this.supply('results/radio.json');
    // Without a stored model, it would train one at full size.
    if (line.includes('separate digits')) await this.siglab(['run', 'digits']);
    const words = [];
    for (const [at, word] of typed.entries()) {
      if (!['--out', '--save'].includes(typed[at - 1])) await this.supply(word.replace(/.*=/, ''));
      words.push(await this.standInFor(word, typed[at - 1]));
    }
    await this.siglab(words);
  }

  /** `program` is the script's bundle. */
  async runScript(code, program) {
    for (const [, text] of code.matchAll(/'([^']+)'/g)) await this.supply(text);
    await this.node([program]);
  }

  async standInFor(word, flag) {
    if (flag === '--partition') return 'usual';
    if (word === 'MODEL') return this.model;
    if (!/^[0-9a-f]{6}$/.test(word)) return word;
    if (!this.runIds.has(word)) {
      const printed = await this.siglab(['run', 'radio', '--seed', String(this.runIds.size)]);
      this.runIds.set(word, /^Run (\S+)/.exec(printed)[1]);
    }
    return this.runIds.get(word);
  }

  async supply(name) {
    const path = join(this.cwd, name);
    if (fs.existsSync(path)) return;
    files.find(([pattern]) => pattern.test(name))?.[1](path);
    if (/^(\.\/)?\w+\.ts$/.test(name)) fs.writeFileSync(path, this.study);
    if (name === 'results') await this.supply('results/digits.json');
    // Results are those of the shrunk study, so that `verify` and `gate` are short too.
    if (/^(results\/)?\w+\.json$/.test(name)) {
      const study = /^results\/(\w+)/.exec(name)?.[1] ?? 'digits';
      const table = study === 'digits' ? ['--table', '3+8'] : [];
      await this.siglab(['reproduce', study, ...table, '--save', name]);
    }
  }

  async siglab(words) {
    const baseOf = (file) =>
      /addRows\((\w+)/.exec(fs.readFileSync(join(this.cwd, file), 'utf8'))?.[1];
    let printed;
    for (const shrunk of shrink(words, baseOf)) printed = await this.node([this.entry, ...shrunk]);
    this.model = /^Model: (.*)/m.exec(printed)?.[1] ?? this.model;
    return printed;
  }

  /** Throws unless it exits with 0. */
  async node(words) {
    const { cwd, env } = this;
    return (await promisify(execFile)(process.execPath, words, { cwd, env })).stdout;
  }
}
