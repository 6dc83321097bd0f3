import { createHash } from 'node:crypto';
import { appendFileSync, writeFileSync } from 'node:fs';
import { bytesOf } from '../numbers.ts';

export interface SigmfFacts {
  readonly sampleRateHz?: number;
  /** The radio frequency that 0 Hz in the samples stands for. */
  readonly frequencyHz?: number;
  readonly description?: string;
}

/** Writes `stem`.sigmf-data as cf32_le, block by block, and `stem`.sigmf-meta when closed. */
export class SigmfWriter {
  readonly #stem: string;
  readonly #facts: SigmfFacts;
  readonly #hash = createHash('sha512');

  constructor(stem: string, facts: SigmfFacts = {}) {
    this.#stem = stem;
    this.#facts = facts;
    writeFileSync(`${stem}.sigmf-data`, '');
  }

  /** I and Q alternate. */
  write(iq: Float32Array): void {
    appendFileSync(`${this.#stem}.sigmf-data`, bytesOf(iq));
    this.#hash.update(iq);
  }

  /** Takes any facts that were not known at the start. */
  close(facts: SigmfFacts = {}): void {
    const { sampleRateHz, frequencyHz, description } = { ...this.#facts, ...facts };
    const meta = {
      global: {
        'core:version': '1.2.0',
        'core:datatype': 'cf32_le',
        'core:sample_rate': sampleRateHz,
        'core:description': description,
        'core:recorder': 'siglab',
        'core:sha512': this.#hash.digest('hex'),
      },
      captures: [{ 'core:sample_start': 0, 'core:frequency': frequencyHz }],
      annotations: [],
    };
    writeFileSync(`${this.#stem}.sigmf-meta`, `${JSON.stringify(meta, null, 2)}\n`);
  }
}
