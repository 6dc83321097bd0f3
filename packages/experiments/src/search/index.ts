export { gridOf, maxPoints } from './grid.ts';
export type { Halving, Rung } from './halving.ts';
export {
  type Candidate,
  type Evaluate,
  type Evaluated,
  planSearch,
  runSearch,
  type Search,
  searchMethods,
  searchSchema,
} from './search.ts';
export {
  type Dimension,
  parseDimension,
  type Point,
  type SearchSpace,
  searchSpaceSchema,
} from './space.ts';
