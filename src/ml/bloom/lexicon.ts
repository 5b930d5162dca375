import type { BloomKnowledge, BloomProcess } from "../../domain/bloom.js";

/**
 * Words of a kind share one feature, so a verb that no training question uses still counts. The weights are learned;
 * these lists only say which words belong together.
 */
export const PROCESS_VERBS: Record<BloomProcess, string> = {
  REMEMBER: `name list state define identify label recall recite match mention enumerate quote spell circle recognise
    repeat memorise reproduce locate underline cite record tabulate retrieve fill tick specify
    nennen benennen beschriften zählen aufzählen listen auflisten definieren identifizieren kreuzen markieren`,
  UNDERSTAND: `explain describe summarise paraphrase restate retell translate interpret outline discuss elaborate classify
    clarify illustrate exemplify generalise characterise express report tell compare highlight
    erklären erläutern beschreiben fassen zusammenfassen übersetzen veranschaulichen skizzieren schildern verdeutlichen
    charakterisieren klassifizieren interpretieren deuten vergleichen darlegen`,
  APPLY: `calculate compute solve apply use find convert demonstrate show sketch draw plot simplify factorise multiply
    divide add subtract round balance perform execute implement insert modify measure derive prove operate employ
    utilise estimate predict determine prepare schedule practise manipulate dramatise simulate obtain substitute
    berechnen rechnen errechnen lösen wenden anwenden verwenden nutzen benutzen bestimmen ermitteln vereinfachen wandeln
    implementieren programmieren zeichnen zeigen beweisen buchen demonstrieren übertragen konvertieren`,
  ANALYZE: `analyse contrast differentiate distinguish discriminate examine investigate explore infer deduce categorise
    deconstruct dissect separate diagnose debug troubleshoot detect inspect break correlate scrutinise subdivide survey
    relate attribute
    analysieren untersuchen unterscheiden differenzieren grenzen abgrenzen gliedern zerlegen erschließen herausarbeiten
    gegenüberstellen folgern kategorisieren`,
  EVALUATE: `evaluate assess appraise judge justify defend refute argue critique criticise recommend decide rank rate
    prioritise weigh comment debate conclude convince validate verify support reflect grade review
    bewerten beurteilen evaluieren erörtern diskutieren rechtfertigen kritisieren entscheiden empfehlen wägen prüfen
    überprüfen reflektieren verteidigen`,
  CREATE: `design create develop propose formulate compose invent imagine suggest generate construct build synthesise
    combine draft produce devise plan redesign improve hypothesise originate compile assemble revise reorganise restructure make
    entwerfen entwirf entwickeln entwickle konzipieren gestalten verfassen erfinden planen erarbeiten konstruieren formulieren
    kreieren komponieren schlagen erstellen`,
};

export const KNOWLEDGE_NOUNS: Record<BloomKnowledge, string> = {
  FACTUAL: `term word name date year unit symbol abbreviation acronym fact detail capital author part who when where
    begriff wort jahr einheit abkürzung datum tatsache hauptstadt wer wann wo`,
  CONCEPTUAL: `concept principle theory law model category type kind relationship structure role idea theorem cause effect
    difference property characteristic why
    konzept prinzip theorie gesetz modell kategorie art zusammenhang beziehung struktur rolle ursache unterschied
    eigenschaft merkmal warum`,
  PROCEDURAL: `procedure method technique step algorithm process routine protocol workflow code program command experiment
    verfahren methode technik schritt algorithmus ablauf vorgehen vorgehensweise programm befehl versuch`,
  METACOGNITIVE: `yourself myself reflect learner learning learned study thinking personal habit progress confident
    reflektieren lernen lernstrategie lernplan lernfortschritt persönlich selbst`,
};

/** After one of these, as at the start of a sentence, a verb tells the student what to do. */
export const BEFORE_A_TASK_VERB = `and or then please briefly critically clearly carefully now also first you , : ; ) -
  und oder dann bitte anschließend`;

/** Turns of phrase that say more of the task than its verb does: "explain how it can be applied" asks to apply. */
export const PROCESS_PHRASES: Partial<Record<BloomProcess, RegExp>> = {
  UNDERSTAND:
    /\b(?:own words|explanations?|examples?|reasons|meant|meaning|understanding|eigenen worten|beispiele?)\b/iu,
  APPLY:
    /\b(?:(?:be|is|are) (?:applied|implemented)|how\b.{1,60}\bbe used|would happen|appl(?:y|ying)|anwenden|angewendet)\b/iu,
  ANALYZE:
    /\b(?:similar(?:ity|ities)?|differ|comparisons?|contrast\w*|inferences?|in terms of|relat(?:e|es|ed) to|gemeinsamkeiten|hinsichtlich)\b/iu,
  EVALUATE:
    /\b(?:justif\w+|(?:dis)?agree|opinion|you think|how far|(?:what|the) extent|critically|effectiveness|meinung|inwieweit|kritisch|stellung)\b/iu,
  CREATE:
    /\b(?:suggestions?|proposal|alternat(?:e|ive)|original|new|devise|propose|invent|vorschl[aä]ge?|neue[nsr]?)\b/iu,
};
