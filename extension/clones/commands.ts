import { auditDetectors } from './audit-detectors';
import { compareFunctions } from './compare-functions';
import { chooseDetector } from './detector-setting';
import { restoreDismissed } from './dismiss';
import { editClones } from './edit-clones';
import { findClones, findClonesByRunning, findClonesOfFunction } from './find-clones';
import { importLabels, labelSelection, labelVerdict } from './label-commands';

export const cloneCommands = {
  'inquest.findClones': findClones,
  'inquest.findClonesByRunning': findClonesByRunning,
  'inquest.findClonesOfFunction': findClonesOfFunction,
  'inquest.compareFunctions': compareFunctions,
  'inquest.mergeClones': editClones('merge'),
  'inquest.editTwins': editClones('follow'),
  'inquest.restoreDismissedClones': restoreDismissed,
  'inquest.chooseCloneDetector': chooseDetector,
  'inquest.auditCloneDetectors': auditDetectors,
  'inquest.importCloneLabels': importLabels,
  'inquest.labelCoreSimilarity': labelSelection(2),
  'inquest.labelSimilarity': labelSelection(1),
  'inquest.labelDifference': labelSelection(-1),
  'inquest.labelCoreDifference': labelSelection(-2),
  'inquest.unlabelSelection': labelSelection(null),
  'inquest.labelClone': labelVerdict(true),
  'inquest.labelNotClone': labelVerdict(false),
  'inquest.unlabelPair': labelVerdict(null),
};
