import type { Figure } from '../../study.ts';

/** Each panel is a label, a row and one of its arrays. */
function sections(title: string, panels: string[][], most: number): Figure {
  return {
    kind: 'heat',
    title,
    panels: panels.map(([label, row, array]) => ({ label, row, array })),
    x: 'depth (m)',
    y: 'time (s)',
    colour: "share of the record's peak",
    diverging: true,
    transposed: true,
    range: [-most, most],
  };
}

const record = ['record', 'improved', 'record'];
const fieldsOf = (row: string) => ['up', 'down'].map((it) => [`${row}: ${it}-going`, row, it]);

export const upGoingFields = (most: number) =>
  sections(
    "The first gather, and each method's up-going field",
    [
      record,
      ['truth', 'improved', 'true-up'],
      ...['repaired', 'f-k', 'median', 'improved'].map((row) => [row, row, 'up']),
    ],
    most,
  );

/** The trace nearest to the source sets the peak, far above the reflections. */
const reflections = 0.01;

export const paperFigures: Figure[] = [
  {
    kind: 'heat',
    title: 'Fig. 5. The four-layer model',
    panels: [{ label: 'P velocity', row: 'improved', array: 'vp' }],
    x: 'distance (m)',
    y: 'depth (m)',
    colour: 'Vp (m/s)',
    toScale: true,
  },
  sections(
    'Fig. 6. Separation without knowledge',
    [record, ['true up-going', 'improved', 'true-up'], ...fieldsOf('no knowledge')],
    reflections,
  ),
  sections(
    'Fig. 7. Separation with knowledge, as printed and repaired',
    ['paper', 'repaired'].flatMap(fieldsOf),
    reflections,
  ),
  upGoingFields(reflections),
];
