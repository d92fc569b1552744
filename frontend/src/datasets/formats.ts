import type { Export } from "./queries";

export type Format = Export["format"];

interface Description {
  name: string;
  holds: string;
  /** Whether it is for training, so that it needs a split and counts each lesion once. */
  trains?: boolean;
}

export const FORMATS: Record<Format, Description> = {
  csv: { name: "CSV", holds: "A row for each label, for spreadsheets" },
  jsonl: { name: "JSON Lines", holds: "Every label, with its mask" },
  parquet: { name: "Parquet", holds: "Every label, for data frames" },
  coco: { name: "COCO", holds: "Slices with points, boxes and masks", trains: true },
  yolo: { name: "YOLO", holds: "Slices with boxes; no points", trains: true },
  nifti: { name: "NIfTI", holds: "Volumes with label maps; masks only", trains: true },
  nnunet: { name: "nnU-Net", holds: "A raw dataset with its split; masks only", trains: true },
  dicom: { name: "DICOM SEG and SR", holds: "For viewers and archives" },
  recordings: { name: "Recording folders", holds: "Whole readings, with their gaze" },
};
