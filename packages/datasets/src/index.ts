export { dataSetNamed, dataSets } from './catalogue.ts';
export { type DataSet, type DataState, folderOf, stateOf } from './data-set.ts';
export { type DigitImage, digitPixels, digitSide } from './digits/image.ts';
export { type DigitData, type DigitSource, digitSources, loadDigits } from './digits/load.ts';
export { type DigitSplits, exemplarsPerDigit } from './digits/splits.ts';
export { fetchDataSet, type FetchOptions } from './download.ts';
export { type Fold, type FoldOptions, splitIntoFolds } from './folds.ts';
export {
  type RadioBatch,
  type RadioFrames,
  radioMixtures,
  type RadioSignal,
  radioSignalSchema,
} from './radio/mixtures.ts';
