import { type Adapter, ownField } from './sight';

const mostReasons = 5;

/** An error by its reasons, also where a failed `safeParse` holds it behind a getter. */
export const zod: Adapter = (value) => {
  const isResult = ownField(value, 'success') === false && Object.hasOwn(value, 'error');
  const error = isResult ? value.error : value;
  const issues = ownField(error, 'issues');
  if (Array.isArray(issues) && /ZodError$/.test(String(Object(error).name))) {
    const reasons = issues
      .slice(0, mostReasons)
      .map(({ path, message }) => `${path.map(String).join('.') || 'value'}: ${message}`);
    const text = `ZodError(${reasons.join('; ')}${issues.length > mostReasons ? '; …' : ''})`;
    return isResult ? { text: `{ success: false, error: ${text} }`, parts: [['success', false]] } : { text };
  }
  const isSchema = Object.hasOwn(value, '_zod') || (Object.hasOwn(value, '_def') && Object.hasOwn(value, 'safeParse'));
  return isSchema ? { text: `<${value.constructor?.name}>` } : undefined;
};
