/* This process's place in a job that mpirun or srun has started. */
#pragma once

#include <stdint.h>

/* -1 outside a job of more than one. */
int32_t tl_job_rank(void);
/* 0 if it is not known. */
uint32_t tl_job_size(void);
/* path with the rank before its ending, or a copy if there is no rank. */
char *tl_job_result_name(const char *path);
