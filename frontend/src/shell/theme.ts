import { alpha, type CSSVariablesResolver, createTheme } from "@mantine/core";

/** Colours of marks drawn on images, the same on every page. */
export const MARK_COLORS = {
  proposed: "#ffc15e",
  accepted: "#5fd99b",
  rejected: "#ff8a80",
  gaze: "#5ccfdc",
  reference: "#c79bff",
} as const;

export const theme = createTheme({
  fontFamily: "'Inter Variable', system-ui, sans-serif",
  primaryColor: "accent",
  primaryShade: 7,
  defaultRadius: "md",
  cursorType: "pointer",
  respectReducedMotion: true,
  fontSizes: { xs: "0.75rem", sm: "0.84rem", md: "0.92rem", lg: "1.05rem", xl: "1.2rem" },
  radius: { xs: "0.15rem", sm: "0.25rem", md: "0.4rem", lg: "0.65rem", xl: "1rem" },
  headings: {
    fontWeight: "600",
    sizes: {
      h1: { fontSize: "1.4rem" },
      h2: { fontSize: "1.1rem" },
      h3: { fontSize: "0.95rem" },
      h4: { fontSize: "0.875rem" },
    },
  },
  colors: {
    // Dim surfaces keep the reader's eyes adapted to the images.
    dark: [
      "#dde3ea",
      "#b9c2cd",
      "#8e99a8",
      "#6b7685",
      "#2b333e",
      "#20272f",
      "#161b22",
      "#0f1318",
      "#0b0e12",
      "#06080a",
    ],
    accent: [
      "#e3fafc",
      "#c2f1f5",
      "#98e4ec",
      "#78dae5",
      "#5ccfdc",
      "#35b8c8",
      "#1a9bad",
      "#127e8f",
      "#0f6977",
      "#0d525e",
    ],
  },
  components: {
    ActionIcon: { defaultProps: { variant: "subtle", color: "gray" } },
    Alert: { defaultProps: { variant: "light" } },
    Badge: { defaultProps: { variant: "light", radius: "sm", tt: "none", fw: 550, lts: 0 } },
    Button: { defaultProps: { fw: 550 } },
    Card: { defaultProps: { withBorder: true, radius: "lg", padding: "lg" } },
    Menu: { defaultProps: { shadow: "md" } },
    Modal: { defaultProps: { centered: true, radius: "lg", closeButtonProps: { "aria-label": "Close" } } },
    Select: { defaultProps: { allowDeselect: false, checkIconPosition: "right" } },
    Table: { defaultProps: { verticalSpacing: "xs", horizontalSpacing: "md" } },
    Tooltip: { defaultProps: { openDelay: 350, color: "dark.4", fz: "xs" } },
  },
});

/** Mantine's light variants are solid and loud on a dark page. These are tints. */
export const tints: CSSVariablesResolver = ({ colors }) => ({
  variables: {},
  light: {},
  dark: Object.fromEntries(
    Object.entries(colors).flatMap(([name, shades]) => [
      [`--mantine-color-${name}-light`, alpha(shades[5], 0.13)],
      [`--mantine-color-${name}-light-hover`, alpha(shades[5], 0.2)],
      [`--mantine-color-${name}-light-color`, shades[3]],
    ]),
  ),
});
