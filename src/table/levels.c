#include "table/levels.h"

#include "table/decimal.h"

enum { FIRST_SLOTS = 16 };

typedef struct LevelSlot {
    uint32_t hash, number; // the index plus 1, or 0 if the slot is free
} LevelSlot;

static uint32_t hash_of(Span word) {
    uint64_t hash = span_length(word);
    for (const char *at = word.begin; at < word.end; at += sizeof hash) {
        uint64_t bytes = 0;
        if (word.end - at >= (ptrdiff_t)sizeof bytes) {
            memcpy(&bytes, at, sizeof bytes);
        } else {
            for (const char *last = at; last < word.end; last++) {
                bytes = bytes << 8 | (unsigned char)*last;
            }
        }
        hash = (hash ^ bytes) * 0x9e3779b97f4a7c15;
        hash ^= hash >> 32;
    }
    return (uint32_t)(hash * 0x9e3779b97f4a7c15 >> 32);
}

Span levels_word(const Levels *levels, size_t index) {
    return (Span){levels->text + levels->offsets[index],
                  levels->text + levels->offsets[index + 1] - 1};
}

static bool grow_slots(Levels *levels) {
    const size_t count = MAX(2 * levels->slot_count, FIRST_SLOTS);
    size_t *offsets = g_try_renew(size_t, levels->offsets, count / 2 + 1);
    levels->offsets = offsets ? offsets : levels->offsets;
    LevelSlot *slots = offsets ? g_try_new0(LevelSlot, count) : NULL;
    if (!slots) {
        return false;
    }
    for (size_t i = 0; i < levels->slot_count; i++) {
        if (levels->slots[i].number) {
            size_t place = levels->slots[i].hash & (count - 1);
            while (slots[place].number) {
                place = (place + 1) & (count - 1);
            }
            slots[place] = levels->slots[i];
        }
    }
    g_free(levels->slots);
    levels->slots = slots;
    levels->slot_count = count;
    return true;
}

static bool append(Levels *levels, Span word) {
    const size_t needed = levels->text_length + span_length(word) + 1 + DECIMAL_OVERREAD;
    if (needed > levels->text_capacity) {
        char *text = g_try_realloc(levels->text, 2 * needed);
        if (!text) {
            return false;
        }
        levels->text = text;
        levels->text_capacity = 2 * needed;
    }
    memset(mempcpy(levels->text + levels->text_length, word.begin, span_length(word)), 0,
           1 + DECIMAL_OVERREAD);
    levels->offsets[levels->count] = levels->text_length;
    levels->text_length += span_length(word) + 1;
    levels->offsets[++levels->count] = levels->text_length;
    return true;
}

bool levels_add(Levels *levels, Span word, size_t *index) {
    if (2 * levels->count == levels->slot_count && !grow_slots(levels)) {
        return false;
    }
    const uint32_t hash = hash_of(word);
    for (size_t place = hash;; place++) {
        LevelSlot *slot = &levels->slots[place & (levels->slot_count - 1)];
        if (!slot->number) {
            *index = levels->count;
            if (!append(levels, word)) {
                return false;
            }
            *slot = (LevelSlot){hash, (uint32_t)levels->count};
            return true;
        }
        if (slot->hash == hash) {
            *index = slot->number - 1;
            const Span known = levels_word(levels, *index);
            if (span_length(known) == span_length(word) &&
                memcmp(known.begin, word.begin, span_length(word)) == 0) {
                return true;
            }
        }
    }
}

char **levels_finish(Levels *levels) {
    g_clear_pointer(&levels->slots, g_free);
    const size_t list_size = (levels->count + 1) * sizeof(char *);
    char **list = g_try_realloc(levels->text, list_size + levels->text_length + DECIMAL_OVERREAD);
    if (list) {
        levels->text = NULL;
        char *text = memmove(list + levels->count + 1, list, levels->text_length);
        memset(text + levels->text_length, 0, DECIMAL_OVERREAD);
        for (size_t i = 0; i < levels->count; i++) {
            list[i] = text + levels->offsets[i];
        }
        list[levels->count] = NULL;
    }
    levels_clear(levels);
    return list;
}

void levels_clear(Levels *levels) {
    g_free(levels->text);
    g_free(levels->offsets);
    g_free(levels->slots);
    *levels = (Levels){0};
}
