// The libraries that read tables. The build puts them in a file of their own, which loads when a table is first read.
export { convertBinary } from '@borgar/xlsx-convert';
export { ZipArchive } from '@borgar/zip';
export { isLosslessNumber, parse as parseJson } from 'lossless-json';
export { format, getFormatDateInfo, getFormatInfo } from 'numfmt';
export { default as Papa } from 'papaparse';
