/** From the logits of segments to calibrated probabilities for recordings. */
import { groupsOf } from '@siglab/core';
import { classScores, confusionMatrix } from '@siglab/losses';

/** The network's answer for a segment or a recording, with the truth. */
export interface Answer {
  logits: number[];
  label: number;
  recording: number;
}

/** The place of the highest score. */
export const bestOf = (scores: readonly number[]) => scores.indexOf(Math.max(...scores));

export function meanLogits(segments: { logits: number[] }[]): number[] {
  return segments[0].logits.map(
    (_, at) => segments.reduce((sum, { logits }) => sum + logits[at], 0) / segments.length,
  );
}

export function byRecording(segments: Answer[]): Answer[] {
  return groupsOf(segments, ({ recording }) => recording).map((own) => ({
    ...own[0],
    logits: meanLogits(own),
  }));
}

export function scoresOf(answers: Answer[]) {
  const confusion = confusionMatrix(
    answers.map(({ label }) => label),
    answers.map(({ logits }) => bestOf(logits)),
    answers[0].logits.length,
  );
  return { confusion, ...classScores(confusion) };
}

export function logProbabilities(logits: number[], temperature: number): number[] {
  const top = Math.max(...logits);
  const scaled = logits.map((logit) => (logit - top) / temperature);
  const logTotal = Math.log(scaled.reduce((sum, value) => sum + Math.exp(value), 0));
  return scaled.map((value) => value - logTotal);
}

/** The mean of −log p. A share `doubt` of each truth is spread over all the classes. */
export function logLoss(answers: Answer[], temperature: number, doubt = 0): number {
  const losses = answers.map(({ logits, label }) => {
    const logs = logProbabilities(logits, temperature);
    return -(1 - doubt) * logs[label] - (doubt * logs.reduce((a, b) => a + b)) / logs.length;
  });
  return losses.reduce((a, b) => a + b) / answers.length;
}

const temperatures = Array.from({ length: 241 }, (_, at) => 10 ** (at / 60 - 1.5));

/**
 * Temperature scaling (Guo et al., 2017), on answers for vessels that the network never heard.
 * As in Platt's method the truths are softened, so a few right answers do not bring certainty.
 */
export function fitTemperature(heldOut: Answer[]): number {
  const doubt = 2 / (heldOut.length + 2);
  return temperatures[bestOf(temperatures.map((one) => -logLoss(heldOut, one, doubt)))];
}
