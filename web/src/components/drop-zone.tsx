import { UploadCloud } from "lucide-react";
import { useState } from "react";
import { texts } from "../i18n";

const t = texts({ drop: ["Drop files here, or choose them", "Dateien hierher ziehen oder auswählen"] });

export function DropZone({ hint, onFiles }: { hint: string; onFiles(files: File[]): void }) {
  const [over, setOver] = useState(false);
  const take = (files: FileList | null): void => {
    if (files?.length) onFiles([...files]);
  };
  return (
    <label
      className={over ? "drop over" : "drop"}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer.files);
      }}
    >
      <UploadCloud />
      <strong>{t.drop}</strong>
      <span className="muted small">{hint}</span>
      <input
        type="file"
        multiple
        title=""
        onChange={({ target }) => {
          take(target.files);
          // Otherwise choosing the same file again would be no change.
          target.value = "";
        }}
      />
    </label>
  );
}
