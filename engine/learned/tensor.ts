import * as z from 'zod';

/** `values` is in row-major order. */
export interface Tensor {
  shape: number[];
  values: Float64Array;
}

const shapeSchema = z.array(z.int().positive());

export const storedTensorSchema = z.union([
  z.object({ shape: shapeSchema, values: z.array(z.number()) }),
  // Each value is one signed byte of `int8`, times `scale`.
  z.object({ shape: shapeSchema, scale: z.number(), int8: z.base64() }),
]);
type StoredTensor = z.infer<typeof storedTensorSchema>;

const largestReadableSize = 4096;

/** Small tensors stay numbers that a person can review. Large ones are quantised to a byte a value. */
export function encodeTensor({ shape, values }: Tensor): StoredTensor {
  if (values.length <= largestReadableSize) {
    return { shape, values: Array.from(values, (value) => Number(value.toFixed(6))) };
  }
  const scale = values.reduce((largest, value) => Math.max(largest, Math.abs(value)), 0) / 127 || 1;
  const bytes = Int8Array.from(values, (value) => Math.round(value / scale));
  return { shape, scale, int8: Buffer.from(bytes.buffer).toString('base64') };
}

export function decodeTensor(stored: StoredTensor): Tensor {
  const values = 'values' in stored ? Float64Array.from(stored.values) : dequantise(stored.int8, stored.scale);
  if (values.length !== stored.shape.reduce((size, length) => size * length, 1)) {
    throw new Error(
      `A tensor of shape [${stored.shape}] holds ${values.length} values. Reinstall Inquest, or train the weights again.`,
    );
  }
  return { shape: stored.shape, values };
}

/** A plain loop, because `Float64Array.from` with a callback is many times slower on a large table. */
function dequantise(base64: string, scale: number): Float64Array {
  const { buffer, byteOffset, length } = Buffer.from(base64, 'base64');
  const bytes = new Int8Array(buffer, byteOffset, length);
  const values = new Float64Array(length);
  for (let i = 0; i < length; i++) values[i] = (bytes[i] ?? 0) * scale;
  return values;
}
