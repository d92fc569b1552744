// The labels under review. A decided one keeps its place, so that the reviewer can step back to it.

import { useThrottledCallback } from "@mantine/hooks";
import { notifications } from "@mantine/notifications";
import { useQuery } from "@tanstack/react-query";
import { useCallback, useEffect, useEffectEvent, useRef, useState, useSyncExternalStore } from "react";
import { queryClient } from "../../api/queries";
import { useJobEnded } from "../../shell/jobs";
import { meQuery, useProject } from "../../shell/session";
import { findingName, NORMAL } from "../annotations";
import { type Change, draftBeside, type Item, withChange } from "./item";
import { type Outcome, outboxOf } from "./outbox";
import { type Selection, useSupply } from "./useSupply";

const COUNTS_EVERY_MS = 1500;

const isOpen = (item: Item) => item.status === "proposed" && item.revision > 0;

export function useOutbox() {
  const outbox = outboxOf(useQuery(meQuery).data?.id ?? "", useProject().id);
  useSyncExternalStore(outbox.subscribe, () => outbox.state);
  return outbox;
}

/** `inHand` is how many undecided labels to keep loaded ahead. */
export function useQueue(selection: Selection, inHand: number) {
  const { id } = useProject();
  const outbox = useOutbox();
  const [items, setItems] = useState<Item[]>([]);
  const [currentId, setCurrentId] = useState<string>();
  // The current label is decided, and the next has not arrived yet.
  const [movingOn, setMovingOn] = useState(false);
  const select = useCallback((chosen?: string) => {
    setCurrentId(chosen);
    setMovingOn(false);
    // A new label that was given no place goes when it is left.
    setItems((all) => all.filter((item) => item.revision > 0 || item.id === chosen));
  }, []);
  const undoable = useRef<{ edit: string; before: Item }[][]>([]);
  const lookingSince = useRef(0);
  const index = Math.max(
    0,
    items.findIndex((item) => item.id === currentId),
  );
  const current: Item | undefined = items[index];
  const replace = (item: Item) => setItems((all) => all.map((other) => (other.id === item.id ? item : other)));

  const supply = useSupply(selection, outbox.emptied, (more) =>
    setItems((all) => [...all, ...more.filter((item) => !all.some((other) => other.id === item.id))]),
  );
  const decidedPile = selection.pile === "accepted" || selection.pile === "rejected";
  const ahead = items.slice(index).filter((item) => decidedPile || isOpen(item)).length;
  const topUp = useEffectEvent(() => supply.more(inHand));
  const short = ahead < inHand && !supply.busy && !supply.dry && !supply.error;
  useEffect(() => {
    if (short) topUp();
  }, [short]);
  const firstOpen = items.find(isOpen);
  if (movingOn && (firstOpen || supply.dry)) select(firstOpen?.id ?? currentId);

  function moveOn() {
    const next = decidedPile ? items[index + 1] : [...items.slice(index + 1), ...items.slice(0, index)].find(isOpen);
    if (next) select(next.id);
    else setMovingOn(!decidedPile);
  }

  const recount = useThrottledCallback(
    () => queryClient.invalidateQueries({ queryKey: [id, "annotation-counts"] }),
    COUNTS_EVERY_MS,
  );
  useJobEnded(() => {
    recount();
    supply.lookAgain();
  });

  const onOutcome = useEffectEvent(({ annotation, saved, refusal }: Outcome) => {
    const held = items.find((item) => item.id === annotation);
    recount();
    if (supply.error) supply.lookAgain();
    if (saved && !outbox.holds(annotation)) {
      setItems((all) => all.map((item) => (item.id === annotation ? { ...saved, runs: item.runs } : item)));
    }
    if (!refusal) return;
    const title = held ? `${findingName(held)} on ${held.study_name} was not saved` : "An edit was not saved";
    notifications.show({ color: "red", title, message: refusal.message, autoClose: false });
    undoable.current = undoable.current.filter((group) => group.every(({ before }) => before.id !== annotation));
    if (saved) return replace(saved);
    if (current?.id === annotation) moveOn();
    setItems((all) => all.filter((item) => item.id !== annotation));
  });
  useEffect(() => outbox.subscribe((outcome) => outcome && onOutcome(outcome)), [outbox]);

  // biome-ignore lint/correctness/useExhaustiveDependencies: the clock restarts for each label.
  useEffect(() => {
    lookingSince.current = performance.now();
  }, [current?.id]);

  /** Sends one edit, and shows `result` meanwhile. */
  function send(item: Item, change: Change, result: Item, seconds?: number): string {
    const body = { ...change, id: crypto.randomUUID(), seconds };
    const annotation = item.id;
    const adding = item.revision === 0;
    if (adding) outbox.put({ annotation, add: { ...body, annotation, series: item.series, finding: result.finding } });
    else outbox.put({ annotation, review: { ...body, revision: item.revision } });
    replace({ ...result, revision: item.revision + 1, status: adding ? "accepted" : result.status });
    return body.id;
  }

  /** The same change to each, as one step of undo. */
  function changeAll(chosen: Item[], change: Change) {
    const seconds = Math.min((performance.now() - lookingSince.current) / 1000, 3600) / chosen.length;
    lookingSince.current = performance.now();
    const edits = chosen.map((item) => ({
      edit: send(item, change, withChange(item, change), seconds),
      before: item.revision ? item : { ...item, status: "rejected" as const },
    }));
    if (change.status || !change.comment) undoable.current.push(edits);
  }

  function change(what: Change) {
    if (!current) return;
    const result = withChange(current, what);
    if (current.revision === 0 && result.x === null) return what.status ? step(-1) : replace(result);
    const repeatsDecision = what.status === current.status && Object.values(what).filter(Boolean).length === 1;
    if (!repeatsDecision) changeAll([current], what);
    if (what.status) moveOn();
  }

  function step(by: number) {
    if (items[index + by]) select(items[index + by].id);
  }

  function undo() {
    if (current?.revision === 0) return step(-1);
    for (const { edit, before } of undoable.current.pop()?.toReversed() ?? []) {
      send(items.find((item) => item.id === before.id) as Item, { undo: edit }, before);
      select(before.id);
    }
  }

  function add(finding: string) {
    if (!current) return;
    const draft = draftBeside(current, finding);
    setItems(items.toSpliced(index + 1, 0, draft));
    select(draft.id);
    if (finding === NORMAL) changeAll([draft], {});
  }

  return {
    supply,
    items,
    current,
    upcoming: items.slice(index + 1, index + 3),
    isDone: supply.dry && !decidedPile && !firstOpen,
    movingOn,
    select,
    step,
    change,
    changeAll,
    undo,
    add,
  };
}

export type Queue = ReturnType<typeof useQueue>;
