export { gridOf, maxPoints } from './grid.ts';
export {
  type Candidate,
  planSearch,
  runSearch,
  type Search,
  searchMethods,
  searchSchema,
} from './search.ts';
export { type Dimension, parseDimension, type Point, type SearchSpace } from './space.ts';
