/* Numbering the threads as they are created. OpenMP's libraries come here too, as a function of
   the executable hides the C library's. */

typedef int creating(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

/* The lowest number that is free, which gives its core. */
static struct thread *new_thread(void)
{
    struct thread *thread;
    int number = 0;
    while (number < threads_used && threads[number]->state != UNUSED)
        number++;
    if (number == MOST_THREADS)
        give_up(NO_ROOM_FOR_THREAD);
    if (number == threads_used) {
        threads[number] = reserve(sizeof *thread);
        run->most_threads = ++threads_used;
    }
    thread = threads[number];
    thread->state = STARTING;
    thread->core = core_for(number);
    thread->creator = self;
    thread->context = thread->depth = thread->locks_held = thread->has_overrun = 0;
    thread->turns++;
    return thread;
}

static void become(struct thread *thread, int state)
{
    thread->id = syscall(SYS_gettid);
    pthread_getcpuclockid(pthread_self(), &thread->clock);
    self = thread;
    __atomic_store_n(&thread->state, state, __ATOMIC_RELEASE);
}

static void *start_thread(void *given)
{
    struct thread *thread = given;
    become(thread, AWAY);
    pthread_sigmask(SIG_SETMASK, &thread->signal_mask, 0);
    return thread->start(thread->argument);
}

int pthread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*start)(void *), void *argument)
{
    creating *create = (creating *)dlsym(RTLD_NEXT, "pthread_create");
    struct thread *thread;
    pthread_t watcher;
    sigset_t all, before;
    int error, coming_level;
    if (!create)
        give_up(NO_ROOM_FOR_THREAD);
    if (!self || is_busy)
        return create(id, attributes, start, argument);
    /* The team is not there to be waited for yet. */
    coming_level = self->coming_level;
    self->coming_level = 0;
    begin_probe();
    self->coming_level = coming_level;
    /* No handler may run in the watcher, or in a thread that has no number yet. */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    if (!is_threaded) {
        is_threaded = 1;
        short_cut_epoch++;
        if (create(&watcher, 0, watch_turns, 0))
            give_up(NO_ROOM_FOR_THREAD);
    }
    lock();
    thread = new_thread();
    thread->start = start;
    thread->argument = argument;
    thread->signal_mask = before;
    unlock();
    is_busy = 0;
    if ((error = create(id, attributes, start_thread, thread)))
        thread->state = UNUSED;
    pthread_sigmask(SIG_SETMASK, &before, 0);
    return error;
}

/* The C library's own would go round `pthread_create`. It too hands the int back as a pointer. */
__attribute__((weak)) int thrd_create(pthread_t *id, int (*start)(void *), void *argument)
{
    enum { SUCCESS, ERROR = 2 };
    return pthread_create(id, 0, (void *(*)(void *))(void (*)(void))start, argument) ? ERROR : SUCCESS;
}

/* The C library's own would spin through the turn that the lock's holder needs. */
int pthread_spin_lock(pthread_spinlock_t *spin)
{
    while (pthread_spin_trylock(spin))
        __loopfeat_meet(0);
    return 0;
}
