// Filled in at build time by scripts/lib/bundling.mjs.

declare const PACKAGE_VERSION: string;
/** The bundle of `observer/page/main.ts`, for a frame's isolated world. */
declare const OBSERVER_SCRIPT: string;
/** The bundle of `observer/page/article/main.ts`, which extends the observer on demand. */
declare const ARTICLE_SCRIPT: string;
/** The bundle of `observer/hook/main.ts`, for the page's own world. */
declare const PAGE_HOOK_SCRIPT: string;
/** The bundle of `observer/page/lists/main.ts`, which a document gets when one of its lists is read. */
declare const LIST_READER_SCRIPT: string;
/** The bundle of `observer/page/picture/main.ts`, which a document gets when a picture of it is taken. */
declare const PICTURE_SCRIPT: string;
