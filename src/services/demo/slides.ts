/** The demo's lecture slides, as Markdown. They give some of its questions' answers outright, and not others'. */
export const DEMO_SLIDES = `# Inside a cell

- The nucleus holds most of an animal cell's DNA.
- Ribosomes join amino acids into proteins.
- Aerobic respiration takes place in the mitochondria.

---

# Plants, animals and bacteria

- Plant cells have a cellulose wall, chloroplasts and a large vacuole. Animal cells have none of these.
- A bacterium has no nucleus: its DNA lies free in the cytoplasm.

---

# Crossing membranes

- Diffusion: particles spread down their concentration gradient.
- Osmosis: water diffuses across a partially permeable membrane.
- Active transport moves ions against their concentration gradient, and uses ATP.

---

# Enzymes

- Most enzymes are proteins.
- An enzyme speeds up a reaction because it lowers the activation energy.
- The substrate fits the enzyme's active site.

---

# Why enzymes stop working when hot

- Above about 50 °C, heat denatures most human enzymes.
- That changes the shape of the active site, so the substrate no longer fits and the reaction is not catalysed.

---

# Photosynthesis and respiration

- Chlorophyll absorbs the light for photosynthesis, which releases oxygen.
- Respiration begins with glycolysis, in the cytoplasm, and continues in the mitochondria.

---

# From gene to protein

- In DNA, adenine pairs with thymine and guanine with cytosine.
- Transcription produces messenger RNA. Translation reads it three bases at a time.
- An allele is one version of a gene.

---

# Evolution

- Individuals vary, and some of that variation is inherited.
- Next week: selection, drift, and what each does to a population.
`;
