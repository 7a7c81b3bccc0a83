import * as z from 'zod';

/** The schema of the value itself, or of each element if it is a list. */
export function unwrap(schema: z.ZodType): z.ZodType {
  const wrappers = [z.ZodOptional, z.ZodNullable, z.ZodDefault, z.ZodArray];
  const isWrapped = wrappers.some((wrapper) => schema instanceof wrapper);
  return isWrapped ? unwrap((schema as z.ZodOptional<z.ZodType>).unwrap()) : schema;
}

export function fixedValues(schema: z.ZodType): unknown[] {
  if (schema instanceof z.ZodEnum) return schema.options;
  return schema instanceof z.ZodLiteral ? [...schema.values] : [];
}

const isList = (schema: z.ZodType): boolean =>
  schema instanceof z.ZodArray ||
  ((schema instanceof z.ZodOptional || schema instanceof z.ZodDefault) && isList(schema.unwrap() as z.ZodType));

/** A union has the fields of all its options. */
function fieldsOf(schema: z.ZodType): [string, z.ZodType][] {
  if (schema instanceof z.ZodUnion) return schema.options.flatMap((option) => fieldsOf(option as z.ZodType));
  return schema instanceof z.ZodObject ? Object.entries(schema.shape) : [];
}

/** Lists the fields of schemas, a line for each object. An object that several share is listed where it first comes. */
export class FieldLister {
  private readonly listed = new Set<z.ZodType>();

  reserve(schema: z.ZodType): void {
    this.listed.add(schema);
  }

  list(schema: z.ZodType, path = ''): string[] {
    this.listed.add(schema);
    const fields = fieldsOf(schema);
    const names = [...new Set(fields.map(([name]) => name))].map((name) => {
      const values = fields.flatMap(([other, field]) => (other === name ? fixedValues(unwrap(field)) : []));
      return `\`${name}\`${values.length > 0 ? ` (${values.join('/')})` : ''}`;
    });
    const below = fields.flatMap(([name, field]) => {
      const inner = unwrap(field);
      if (this.listed.has(inner) || fieldsOf(inner).length === 0) return [];
      return this.list(inner, `${path && `${path}.`}${name}${isList(field) ? '[]' : ''}`);
    });
    return [`- ${path && `**${path}**: `}${names.join(', ')}`, ...below];
  }
}
