/* Names for new results, chosen so that no earlier file is ever replaced. */
#pragma once

/* An unused path in folder, made from a title: "server.tautline", then "server-2.tautline". */
char *tl_result_name_unused(const char *folder, const char *title);
/* The same with any ending, for the files that go with results. */
char *tl_result_name_unused_with(const char *folder, const char *title, const char *ending);
/* path if it is unused, and else an unused one beside it. */
char *tl_result_name_near(const char *path);
