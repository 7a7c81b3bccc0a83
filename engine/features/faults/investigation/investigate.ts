import { tallyVotes } from '../ranking/fuse-votes';
import { checkClaims } from './check-claims';
import { gatherEvidence } from './gather-evidence';
import type { Findings, Inquiry, InvestigationOptions } from './inquiry';
import { mergeExplanations } from './merge-explanations';
import { nextWave } from './plan-waves';
import { type RunResult, runOnce, smallestRunTokens } from './run-once';
import { shareInquiry } from './share-inquiry';
import { SharedFindings } from './shared-findings';

/**
 * Lets a language model investigate a failure several times, and gathers its votes and checked explanations.
 * A failure of the model is an outcome. This rejects only with the signal's reason.
 */
export async function investigate(given: Inquiry, options: InvestigationOptions): Promise<Findings> {
  const { signal } = options;
  signal.throwIfAborted();
  const inquiry = shareInquiry(given, signal);
  const findings = new SharedFindings(options);
  const results = inquiry.candidates.length > 0 ? await runInWaves(inquiry, findings, options) : [];
  const culpritsByRun = results.map((result) => result.culprits.map(({ id }) => id));
  const checked = await Promise.all(
    results
      .filter(({ culprits, explanation }) => culprits.length > 0 && explanation !== '')
      .map(async ({ culprits, explanation: text, seen }) => ({
        candidateIds: culprits.map(({ id }) => id),
        explanation: { text, claims: await checkClaims(text, culprits, inquiry, seen), runs: 1 },
      })),
  );
  signal.throwIfAborted();
  const useful = culpritsByRun.some((culprits) => culprits.length > 0);
  const investigation = findings.close(useful ? undefined : whyUseless(inquiry, findings));
  return { investigation, culpritsByRun, explanations: mergeExplanations(checked, tallyVotes(culpritsByRun).shares) };
}

async function runInWaves(
  inquiry: Inquiry,
  findings: SharedFindings,
  options: InvestigationOptions,
): Promise<RunResult[]> {
  const results: RunResult[] = [];
  const votes = () => results.map((result) => result.culprits.map(({ id }) => id));
  const briefing = { inquiry, evidence: await gatherEvidence(inquiry) };
  const smallestRun = smallestRunTokens(briefing);
  for (let started = 0; started < options.runs && !findings.halted; ) {
    const wanted = nextWave(votes(), options.runs - started);
    if (wanted === 0) {
      findings.session.notify(`Stopped after ${started} of ${options.runs} runs, because they agree.`);
      break;
    }
    // Each run gets its share of the cap at the start, so that runs cannot starve one another half-way.
    const left = options.maxTokens - findings.session.tokensUsed;
    const size = Math.min(wanted, Math.max(Math.floor(left / smallestRun), started === 0 ? 1 : 0));
    if (size <= 0) {
      findings.session.notify(`Stopped after ${started} of ${options.runs} runs, to stay within budgets.modelTokens.`);
      break;
    }
    const wave = Array.from({ length: size }, async (_, index) => {
      try {
        results.push(await runOnce(briefing, findings, started + index + 1, Math.floor(left / size)));
        findings.finishRun(votes());
      } catch (error) {
        findings.failRun(error);
      }
    });
    await Promise.all(wave);
    options.signal.throwIfAborted();
    started += size;
    if (!votes().some((culprits) => culprits.length > 0)) break;
  }
  return results;
}

function whyUseless(inquiry: Inquiry, findings: SharedFindings): string {
  if (inquiry.candidates.length === 0) {
    return 'The test reached no function of the project, so the model was not asked. Look at the test itself.';
  }
  return findings.firstFailure ?? 'The model named no function that the test reached. Choose a stronger model.';
}
