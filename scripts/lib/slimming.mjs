// The server parses its whole bundle at every start, so the large parts of dependencies that it can do without stay out.

const REPLACEMENTS = [
  // Only zod's English messages are shown.
  [/zod[\\/]v4[\\/]locales[\\/]index\.js$/, "export { default as en } from './en.js';"],
  // The SDK builds an Ajv instance on start, only to check answers to elicitations. zod, which is there anyway, can.
  [
    /sdk[\\/]dist[\\/]esm[\\/]validation[\\/]ajv-provider\.js$/,
    `import { fromJSONSchema } from 'zod';
    export class AjvJsonSchemaValidator {
      getValidator = (schema) => (input) => {
        const { success, data, error } = fromJSONSchema(schema).safeParse(input);
        return { valid: success, data, errorMessage: error?.message };
      };
    }`,
  ],
];

/** An esbuild plugin. */
export const slimming = {
  name: 'slimming',
  setup(build) {
    for (const [filter, contents] of REPLACEMENTS) build.onLoad({ filter }, () => ({ contents }));
  },
};
