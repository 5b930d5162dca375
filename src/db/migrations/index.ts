import { Initial1798885292155 } from "./1798885292155-initial.js";
import { Imports1798886713232 } from "./1798886713232-imports.js";
import { ErasedAliases1798887226464 } from "./1798887226464-erased-aliases.js";
import { AddQuestionReview1798887470911 } from "./1798887470911-add-question-review.js";
import { Evidence1798887473801 } from "./1798887473801-evidence.js";
import { Lti1798887560358 } from "./1798887560358-lti.js";
import { AddMarking1798888080000 } from "./1798888080000-add-marking.js";
import { Connections1798889118335 } from "./1798889118335-connections.js";
import { UploadSender1798890780000 } from "./1798890780000-upload-sender.js";
import { Privacy1798896220912 } from "./1798896220912-privacy.js";
import { SuggestionExactness1798896300000 } from "./1798896300000-suggestion-exactness.js";
import { ErasureCount1798896900000 } from "./1798896900000-erasure-count.js";
import { BankStamp1798897600000 } from "./1798897600000-bank-stamp.js";
import { AwaitingIndex1798900100000 } from "./1798900100000-awaiting-index.js";

/** Oldest first. `npm run migration -- <Name>` writes the next one from the entities. */
export const migrations = [
  Initial1798885292155,
  Imports1798886713232,
  ErasedAliases1798887226464,
  AddQuestionReview1798887470911,
  Evidence1798887473801,
  Lti1798887560358,
  AddMarking1798888080000,
  Connections1798889118335,
  UploadSender1798890780000,
  Privacy1798896220912,
  SuggestionExactness1798896300000,
  ErasureCount1798896900000,
  BankStamp1798897600000,
  AwaitingIndex1798900100000,
];
