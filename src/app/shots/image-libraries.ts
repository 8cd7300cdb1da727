// The libraries that read and compare pictures. The build puts them in a file of their own, which loads on first use.
export { decode as decodeJpeg } from 'jpeg-js';
export { default as pixelmatch } from 'pixelmatch';
export { PNG } from 'pngjs';
