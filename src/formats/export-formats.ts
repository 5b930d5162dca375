export const EXPORT_FORMATS = {
  CSV: { extension: ".csv", mediaType: "text/csv; charset=utf-8" },
  XLSX: { extension: ".xlsx", mediaType: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet" },
  HTML: { extension: ".html", mediaType: "text/html; charset=utf-8" },
  MOODLE_XML: { extension: ".xml", mediaType: "application/xml" },
  CANVAS_QTI: { extension: ".zip", mediaType: "application/zip" },
} as const;

export type ExportFormat = keyof typeof EXPORT_FORMATS;
