// The libraries that test files need. The build puts them in a file of their own, which loads on first use.
export { default as XmlBuilder } from 'fast-xml-builder';
export { glob, isDynamicPattern } from 'tinyglobby';
export { isAlias, isMap, isPair, isScalar, isSeq, LineCounter, parseDocument, stringify, visit } from 'yaml';
