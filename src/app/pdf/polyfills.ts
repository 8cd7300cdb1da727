// What PDF.js uses, Node 20 lacks, and unpdf does not supply. Only the worker thread's globals are changed.
import 'core-js/actual/array-buffer/transfer-to-fixed-length.js';
import 'core-js/actual/iterator/index.js';
import 'core-js/actual/map/get-or-insert.js';
import 'core-js/actual/set/intersection.js';
import 'core-js/actual/typed-array/from-base64.js';
import 'core-js/actual/weak-map/get-or-insert-computed.js';
