import type { Maker } from '../../call-inputs';

export const makerOf = (open: string, more: Partial<Maker> = {}): Maker => ({
  ...{ id: open, open, close: '', parameters: [], imports: [] },
  ...more,
});

/** The driver knows these two texts, and notices when the code asks anything of them. */
export const opaqueObject = makerOf('Object.create(null)', { standIn: true });
export const callbackGiving = (answer: string): Maker => makerOf(`() => ${answer}`, { standIn: true });
