/** `share` lets zero through, though its documentation refuses it. It is saved with CRLF. */
export const shares = `def share(total: int, people: int) -> int:
    """Splits a bill.

    Args:
        total: The bill in cents. Must not be negative.
        people: How many pay.

    Returns:
        What each pays. Never None.

    Raises:
        ValueError: If people is less than 1.
    """
    if people < 0:
        raise ValueError("nobody pays")
    return total // max(people, 1)


def greet(name: str) -> str:
    """Says hello. The name defaults to that of the last guest."""
    return "Hello " + name
`.replaceAll('\n', '\r\n');

export const testShares = `from shares import share


def test_even():
    each = share(10, 2)
    assert each == 5
`;

const padding = `/**
 * Pads a text with dots.
 * @returns The padded text, never null.
 * @throws {RangeError} If width is negative.
 */
export function pad(text: string, width: number): string {
  if (width < 0) throw new RangeError('negative width');
  return text.padEnd(width, '.');
}
`;

const labels = `/**
 * Shortens a label to at most \`max\` characters. Keeps whole words where it can.
 * @param max Must be positive.
 * @example
 * shorten('ab', 5) // => 'ab'
 */
export function shorten(label: string, max: number) {
  return label.length <= max ? label : label.slice(0, max + 1);
}
`;

const names = `public final class Names {
    /**
     * Gives the first letter.
     *
     * @throws IllegalArgumentException if name is null or empty
     */
    public static char initial(String name) {
        if (name == null) throw new IllegalArgumentException("no name");
        return name.charAt(0);
    }
}
`;

export const documented = {
  'shares.py': shares,
  'test_shares.py': testShares,
  'pytest.ini': '[pytest]\n',
  'padding.ts': padding,
  'labels.ts': labels,
  'Names.java': names,
};
