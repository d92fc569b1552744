import { Alert, Card, Select, SimpleGrid, Text, Title } from "@mantine/core";
import type { Schemas } from "../api/client";

type Settings = Schemas["SpeechSettings"];

const ENGINES = {
  "faster-whisper": "faster-whisper (default)",
  "openai-whisper": "openai-whisper (reference, slower)",
};
const MODEL_NOTES: Record<string, string> = {
  tiny: "quickest, mishears more",
  base: "recommended",
  small: "more accurate, slower",
  medium: "best with a GPU",
  large: "best with a GPU",
};
const languageNames = new Intl.DisplayNames("en", { type: "language" });
const languageName = (code: string) => languageNames.of(code) ?? code;

interface Props {
  settings: Settings;
  choices: Schemas["SpeechChoices"];
  onChange: (changes: Partial<Settings>) => void;
}

export function RecognitionFields({ settings, choices, onChange }: Props) {
  const engines = Object.entries(ENGINES).map(([value, label]) =>
    choices.engines.includes(value) ? { value, label } : { value, label: `${value} (not installed)`, disabled: true },
  );
  const models = choices.models
    .filter((model) => settings.language === "en" || !model.endsWith(".en"))
    .map((value) => ({
      value,
      label: `${value} (${value.endsWith(".en") ? "English only" : MODEL_NOTES[value.split("-")[0]]})`,
    }));
  const languages = choices.languages
    .map((value) => ({ value, label: languageName(value) }))
    .sort((a, b) => a.label.localeCompare(b.label));
  function chooseLanguage(language: string | null) {
    if (!language) return;
    const model = language === "en" ? settings.model : (settings.model.replace(".en", "") as Settings["model"]);
    onChange({ language, model });
  }
  return (
    <Card>
      <Title order={2}>Recognition</Title>
      <Text size="sm" c="dimmed" mt={4}>
        Recognition runs on this server. A model is downloaded the first time it is used.
      </Text>
      <SimpleGrid cols={{ base: 1, sm: 3 }} mt="md">
        <Select label="Language" searchable data={languages} value={settings.language} onChange={chooseLanguage} />
        <Select
          label="Whisper model"
          data={models}
          value={settings.model}
          onChange={(model) => onChange({ model: model as Settings["model"] })}
        />
        <Select
          label="Engine"
          data={engines}
          value={settings.engine}
          onChange={(engine) => onChange({ engine: engine as Settings["engine"] })}
        />
      </SimpleGrid>
      {settings.language !== "en" && (
        <Alert color="yellow" mt="md" role="note">
          Give each finding its {languageName(settings.language)} names as synonyms, plurals too.{" "}
          {choices.understood_languages.includes(settings.language)
            ? "The common denials are understood, but fewer than in English."
            : "Denials are not understood in this language, so every mention is marked uncertain for review."}
        </Alert>
      )}
    </Card>
  );
}
