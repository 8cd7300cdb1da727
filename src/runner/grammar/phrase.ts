export { Phrase } from '../../observer/naming/phrase.js';
