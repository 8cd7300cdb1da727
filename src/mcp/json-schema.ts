// Input schemas in the small, flat subset of JSON Schema that every client and model API accepts.
import * as z from 'zod';
import { CHECK_INPUT, CHECKS } from '../assertions/schema.js';
import { OP_INPUT, OPS } from '../ops/schema.js';

export interface JsonSchema {
  type?: string;
  description?: string;
  enum?: string[];
  items?: JsonSchema;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: JsonSchema;
}

/** One object with every field of every variant, and a tag that names the variant. A shared field has all its words. */
function flattened(tag: string, variants: Record<string, { fields: z.ZodRawShape }>): JsonSchema {
  const entries = Object.values(variants).flatMap(({ fields }) => Object.entries(fields));
  const kinds = (name: string): z.core.$ZodType[] => [
    ...new Set(entries.flatMap(([each, kind]) => (each === name ? [kind] : []))),
  ];
  const names = [...new Set(entries.map(([name]) => name))];
  const { properties = {} } = inputSchema(
    Object.fromEntries(names.map((name) => [name, kinds(name)[0] as z.core.$ZodType])),
  );
  for (const [name, field] of Object.entries(properties)) {
    for (const other of field.enum ? kinds(name).slice(1) : [])
      field.enum = [...new Set([field.enum ?? [], inputSchema({ other }).properties?.other?.enum ?? []].flat())];
  }
  return {
    type: 'object',
    properties: { [tag]: { type: 'string', enum: Object.keys(variants) }, ...properties },
    required: [tag],
  };
}

/**
 * Drops bounds, patterns and `$schema`. Validation still enforces the bounds and patterns, and names them in its
 * errors.
 */
function lean(schema: JsonSchema): JsonSchema {
  const { type, description, items, properties, required, additionalProperties } = schema;
  const kept: JsonSchema = {
    type,
    description,
    enum: schema.enum,
    items: items && lean(items),
    properties: properties && Object.fromEntries(Object.entries(properties).map(([name, each]) => [name, lean(each)])),
    required,
    additionalProperties: additionalProperties?.type ? lean(additionalProperties) : undefined,
  };
  return Object.fromEntries(Object.entries(kept).filter(([, value]) => value !== undefined));
}

export function inputSchema(shape: z.ZodRawShape): JsonSchema & { type: 'object' } {
  const schema = z.toJSONSchema(z.object(shape), {
    unrepresentable: 'any',
    override: ({ zodSchema, jsonSchema }) => {
      if (zodSchema === OP_INPUT) Object.assign(jsonSchema, flattened('op', OPS));
      if (zodSchema === CHECK_INPUT) Object.assign(jsonSchema, flattened('type', CHECKS));
    },
  });
  return { ...lean(schema as JsonSchema), type: 'object' };
}
