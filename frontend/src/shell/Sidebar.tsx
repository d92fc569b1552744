import { Avatar, Indicator, Kbd, Menu, Tooltip, UnstyledButton } from "@mantine/core";
import { useMediaQuery } from "@mantine/hooks";
import { IconApi, IconCheck, IconKeyboard, IconLogout, IconPlus, IconSelector } from "@tabler/icons-react";
import { useMutation, useQuery } from "@tanstack/react-query";
import { Link, NavLink } from "react-router";
import { Brand, ResearchNotice } from "./Brand";
import { formatName } from "./format";
import { useJobs } from "./jobs";
import { navigationFor, SECTIONS } from "./pages";
import { signOut } from "./SignIn";
import { meQuery, projectsQuery, useProject } from "./session";
import classes from "./shell.module.css";
import { showShortcuts } from "./shortcuts";

function ProjectMenu() {
  const project = useProject();
  const projects = useQuery(projectsQuery).data ?? [];
  const mayCreate = useQuery(meQuery).data?.can_create_projects;
  return (
    <Menu position="bottom-start" width={260}>
      <Menu.Target>
        <UnstyledButton className={classes.entry} data-boxed aria-label={`Project: ${project.name}`}>
          <span data-wide>{project.name}</span>
          <IconSelector size={18} stroke={1.6} />
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown mah="70dvh" style={{ overflowY: "auto" }}>
        <Menu.Label>Projects</Menu.Label>
        {projects.map(({ id, name }) => (
          <Menu.Item
            key={id}
            component={Link}
            to={`/projects/${id}`}
            rightSection={id === project.id && <IconCheck size={15} />}
          >
            {name}
          </Menu.Item>
        ))}
        {mayCreate && (
          <>
            <Menu.Divider />
            <Menu.Item component={Link} to="/projects" leftSection={<IconPlus size={15} />}>
              New project
            </Menu.Item>
          </>
        )}
      </Menu.Dropdown>
    </Menu>
  );
}

function AccountMenu() {
  const name = useQuery(meQuery).data?.name;
  const { role } = useProject();
  const leave = useMutation({ mutationFn: signOut });
  return (
    <Menu position="top-start" width={220}>
      <Menu.Target>
        <UnstyledButton className={classes.entry} px={5} h={44} aria-label="Account">
          <Avatar name={name} size={28} color="accent" />
          <span data-wide>
            {name}
            <small>{formatName(role)}</small>
          </span>
        </UnstyledButton>
      </Menu.Target>
      <Menu.Dropdown>
        <Menu.Item
          leftSection={<IconKeyboard size={16} />}
          rightSection={<Kbd size="xs">?</Kbd>}
          onClick={showShortcuts}
        >
          Keyboard shortcuts
        </Menu.Item>
        <Menu.Item leftSection={<IconApi size={16} />} component="a" href="/api/v1/docs/" target="_blank">
          API reference
        </Menu.Item>
        <Menu.Divider />
        <Menu.Item leftSection={<IconLogout size={16} />} onClick={() => leave.mutate()}>
          Sign out
        </Menu.Item>
      </Menu.Dropdown>
    </Menu>
  );
}

/** Beside images, and in a small window, it shrinks to its icons. */
export function Sidebar(props: { narrow: boolean }) {
  const narrow = useMediaQuery("(max-width: 60rem)") || props.narrow;
  const project = useProject();
  const entries = navigationFor(project.role);
  const working = useJobs({ status: "running" }).length > 0;
  return (
    <aside className={classes.sidebar} data-narrow={narrow || undefined}>
      <Link to={project.href("")} className={classes.brand} aria-label="Gazemark">
        <Brand />
      </Link>
      <ProjectMenu />
      <nav aria-label="Pages">
        {SECTIONS.filter((section) => entries.some((entry) => entry.section === section)).map((section) => (
          <div key={section} className={classes.section}>
            <h2 data-wide>{section}</h2>
            {entries
              .filter((entry) => entry.section === section)
              .map(({ path, title, icon: Glyph }) => (
                <Tooltip key={path} label={title} position="right" disabled={!narrow}>
                  <NavLink to={project.href(path)} className={classes.entry} aria-label={title}>
                    <Indicator disabled={path !== "activity" || !working} size={7} color="accent.4" display="flex">
                      <Glyph size={18} stroke={1.6} />
                    </Indicator>
                    <span data-wide>{title}</span>
                  </NavLink>
                </Tooltip>
              ))}
          </div>
        ))}
      </nav>
      <AccountMenu />
      <div data-wide className={classes.notice}>
        <ResearchNotice />
      </div>
    </aside>
  );
}
