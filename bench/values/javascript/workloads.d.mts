export const workloads: ((load: NodeJS.Require, folder: string) => unknown)[];
