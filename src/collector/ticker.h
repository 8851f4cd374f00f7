/* Samples a running thread from within, where the recorder may not do it from outside. */
#pragma once

#pragma GCC visibility push(hidden)
/* Both are of the calling thread, and do nothing unless the recorder has asked for ticks. */
void tl_ticker_start(void);
void tl_ticker_stop(void);
/* For a process that is about to limit its system calls. */
void tl_ticker_stop_all(void);
#pragma GCC visibility pop
