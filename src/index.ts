export { Failure } from './core/failure.js';
