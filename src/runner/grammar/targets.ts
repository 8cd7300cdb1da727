export { ARTICLE, ordinalOf, placeOf, queriesOf } from '../../observer/naming/queries.js';
