// Viewports that follow one another by patient position.

import {
  heightAbove,
  nearestVoxel,
  nearlyParallel,
  shareSpace,
  sliceCount,
  type Vector,
  voxelToPatient,
} from "./geometry";
import { fieldOf, type View } from "./view";

/** The patient position in the middle of a viewport. */
export function focusOf(view: View): Vector {
  return voxelToPatient(view.series, { ...view.center, slice: view.slice });
}

export function follows(follower: View, leader: View): boolean {
  return shareSpace(follower.series, leader.series) && nearlyParallel(follower.series, leader.series);
}

export function hasMoved(before: View, after: View): boolean {
  return before.slice !== after.slice || before.center !== after.center || before.field !== after.field;
}

/** `follower` at the leader's position and scale, if their planes allow it. */
export function aligned(follower: View, leader: View): View {
  if (!follows(follower, leader)) return follower;
  const { slice, ...center } = nearestVoxel(follower.series, focusOf(leader));
  return { ...follower, slice, center, field: fieldOf(leader) };
}

/** Whether the leader has scrolled past the end of the follower, which then shows another level. */
export function isLeftBehind(follower: View, leader: View): boolean {
  const atEnd = follower.slice === 0 || follower.slice === sliceCount(follower.series) - 1;
  if (!atEnd || !follows(follower, leader)) return false;
  return Math.abs(heightAbove(follower.series, follower.slice, focusOf(leader))) > follower.series.spacing[0];
}
