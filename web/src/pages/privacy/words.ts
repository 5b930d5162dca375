import { texts } from "../../i18n";

export const privacyWords = texts({
  privacy: ["Privacy", "Datenschutz"],
  stored: ["What Itemwise stores about you", "Was Itemwise über Sie speichert"],
  reviews: ["Requests for a review", "Bitten um Überprüfung"],
});
