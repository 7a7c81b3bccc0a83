module.exports = {
  preset: 'ts-jest',
  moduleNameMapper: { '^@shop/(.*)$': '<rootDir>/src/$1' },
};
