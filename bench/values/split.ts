export type Split = 'training' | 'validation' | 'measured';
