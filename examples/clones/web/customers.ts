export async function fetchCustomers(address: string, tries: number): Promise<unknown> {
  for (let round = 1; round <= tries; round++) {
    const reply = await fetch(address);
    if (reply.ok) return reply.json();
    if (reply.status < 500) break;
    await new Promise((done) => setTimeout(done, 100 * 2 ** round));
  }
  throw new Error(`No answer from ${address}`);
}
