export async function fetchOrders(url: string, attempts: number): Promise<unknown> {
  for (let attempt = 1; attempt <= attempts; attempt++) {
    const response = await fetch(url);
    if (response.ok) return response.json();
    if (response.status < 500) break;
    await new Promise((resolve) => setTimeout(resolve, 100 * 2 ** attempt));
  }
  throw new Error(`No answer from ${url}`);
}
